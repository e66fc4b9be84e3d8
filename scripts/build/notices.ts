import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

interface Manifest {
  name: string;
  version: string;
  license: string;
  author?: string | { name: string };
}

/** The licences of the packages that these bundled files come from. The paths are relative to `root`. */
export function noticesOf(root: string, files: readonly string[]): string {
  const folders = files.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  const notices = [...new Set(folders)].toSorted().map((folder) => {
    const read = (file: string) => readFileSync(join(root, folder, file), 'utf8');
    const { name, version, license, author } = JSON.parse(read('package.json')) as Manifest;
    const file = readdirSync(join(root, folder)).find((each) => /^licen[cs]e/i.test(each));
    const text = file
      ? read(file).trim()
      : `Copyright ${typeof author === 'object' ? author.name : author}. The package has no licence file.`;
    return `${name} ${version} (${license})\n\n${text}\n`;
  });
  return ['playbill contains the following packages.\n', ...notices].join(`\n${'-'.repeat(80)}\n\n`);
}
