// Refreshes the screens in docs/guide.md. A screen is a `text` block just below a `<!-- screen: NAME -->` comment. To
// draw it, we run the last line of the nearest unindented `sh` block above it, and press the keys that scenes.ts lists
// under NAME.
import { capture } from './capture.ts';
import { SCENES } from './scenes.ts';

const SCREEN = /(?<=<!-- screen: (?<name>\S+) -->\n```text\n).*?(?=^```$)/gms;
const SHELL_BLOCK = /^```sh\n(?<lines>.*?)\n```$/gms;

/** Returns the text of the guide, with each screen replaced by what the built program draws. */
export async function withFreshScreens(guide: string): Promise<string> {
  const blocks = [...guide.matchAll(SCREEN)];
  const unused = Object.keys(SCENES).find((name) => !blocks.some(({ groups }) => groups?.name === name));
  if (unused) throw new Error(`the guide has no text block for the screen "${unused}"`);

  const screens: string[] = [];
  for (const { 0: shown, groups, index } of blocks) {
    const scene = SCENES[groups?.name ?? ''];
    const command = lastCommandIn(guide.slice(0, index));
    if (!scene || !command) throw new Error(`the screen "${groups?.name}" needs a scene, and a shell block above it`);
    screens.push(await capture(command, scene, shown.trimEnd()));
  }
  return guide.replace(SCREEN, () => `${screens.shift()}\n`);
}

function lastCommandIn(text: string): string | undefined {
  return [...text.matchAll(SHELL_BLOCK)].at(-1)?.groups?.lines?.split('\n').at(-1);
}
