#version 120
uniform sampler2D sprite;

void main() {
  gl_FragColor = texture2D(sprite, gl_TexCoord[0].st) * gl_Color;
}
