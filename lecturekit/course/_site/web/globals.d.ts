// What the scripts that are loaded on demand define.
declare const CodeMirror: any;
declare const lessonNotebook: { cells: { source: string | string[] }[] };
declare const courseSections: Section[];
declare function mountPlayer(name: string): void;

// As `search.py` writes them.
type Formula = { letters: string; mathml: string };
type Passage = (string | Formula)[];
type Section = { lesson: string; address: string; heading: Passage; text: Passage };

// As much as we use of the library in `vendor/`.
declare const MiniSearch: new (options: object) => SearchIndex;
interface SearchIndex {
  add(document: object): void;
  search(query: string): { id: number; terms: string[] }[];
}
