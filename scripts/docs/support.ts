// The tests' helper for temporary folders. The tests have no type annotations, so importing the helper directly would
// fail the type check. It is loaded by a computed path instead, and its type is declared here.
const load = <Module>(name: string) => import(`../../test/support/${name}`) as Promise<Module>;

export const { folderWith } = await load<{ folderWith: (files: Record<string, string>) => string }>('read.ts');
