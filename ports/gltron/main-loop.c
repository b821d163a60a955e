/* GLtron's main loop for a page. It stands in for src/gltron.c and nebu/base/system.c, whose loop never returns.
 * The game moves between screens (menu, pause, play), and main.lua has the table of which follows which. */
#include <SDL.h>
#include <emscripten.h>

#include "base/nebu_system.h"
#include "base/util.h"
#include "filesystem/path.h"
#include "game/init.h"
#include "input/nebu_input_system.h"
#include "scripting/nebu_scripting.h"

enum { STAYING = -1 };

Callbacks *current;
static int reason_to_leave = STAYING;
static int needs_display;

void SystemRegisterCallbacks(Callbacks *screen) { current = screen; }
void SystemExitLoop(int reason) { reason_to_leave = reason; }
void SystemPostRedisplay(void) { needs_display = 1; }
unsigned int SystemGetElapsedTime(void) { return SDL_GetTicks(); }
void SystemExit(void) {}

/* The menus sleep to spare the CPU, and here the page paces the frames. */
void SDL_Delay(Uint32 milliseconds) {}

static void enter_screen(void) { scripting_Run("SetCallback(callback) write('Screen: ', callback, '\\n')"); }

static void frame(void) {
  SDL_Event event;
  while (reason_to_leave == STAYING && SDL_PollEvent(&event)) SystemHandleInput(&event);
  if (reason_to_leave == STAYING) current->idle();
  if (needs_display) {
    needs_display = 0;
    current->display();
  }
  if (reason_to_leave == STAYING) return;

  if (current->exit) current->exit();
  scripting_RunFormat("callback = next_callback[%d] or 'gui'", reason_to_leave);
  reason_to_leave = STAYING;
  enter_screen();
}

/* The scripts are still offered this, but the build cuts off the endless loop in main.lua that calls it. */
int SystemMainLoop(void) { return STAYING; }

int main(int argc, char *argv[]) {
  initSubsystems(argc, (const char **)argv);
  runScript(PATH_SCRIPTS, "main.lua");
  enter_screen();
  emscripten_set_main_loop(frame, 0, 0);
}
