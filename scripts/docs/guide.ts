// In the guide, a text block below `<!-- screen: NAME -->` is the screen of the scene with that name. Its command is
// the last line of the nearest shell block above it.
import { capture } from './capture.ts';
import { SCENES } from './scenes.ts';

const SCREEN = /(?<=<!-- screen: (?<name>\S+) -->\n```text\n).*?(?=^```$)/gms;
const SHELL_BLOCK = /^```sh\n(?<lines>.*?)\n```$/gms;

/** The guide, with each screen as the built program draws it now. */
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
