import { execFileSync } from "node:child_process";

/** Downloads a Debian package without installing it, and unpacks the members that match into a folder. */
export function unpackDebian(name: string, members: string[], depth: number, folder: string) {
  const patterns = members.map((path) => `'${path}'`).join(" ");
  const script = `set -o pipefail
    apt-get download -qq ${name} || { echo "Run apt-get update, and try again." >&2; exit 1; }
    dpkg-deb --fsys-tarfile ${name}_*.deb | tar -x --strip-components=${depth} --wildcards ${patterns} && rm ${name}_*.deb`;
  execFileSync("bash", ["-c", script], { cwd: folder, stdio: ["ignore", "ignore", "inherit"] });
}
