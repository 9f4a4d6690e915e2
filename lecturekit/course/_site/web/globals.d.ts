// What the scripts that are loaded on demand define.
declare const CodeMirror: any;
declare const lessonNotebook: { cells: { source: string | string[] }[] };
declare const courseSections: { lesson: string; heading: string; address: string; text: string }[];
declare function mountPlayer(name: string): void;
