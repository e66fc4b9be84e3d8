import { stringifyJson } from '../../util/json.ts';
import { literalPattern, plural } from '../../util/words.ts';
import type { Size } from '../frame.ts';
import type { Action } from '../keys.ts';
import { Prompt } from '../prompt.ts';
import { marked, markedSlice, rowText, span, type Row } from '../row.ts';
import { clamp, Scroll, stepOf } from '../scroll.ts';
import type { Session } from '../view.ts';
import { isFoldable, rowsOf, scalarText, type NodeRow } from './node-rows.ts';
import type { Node } from './node.ts';

/** Past this many rows nodes start out folded, so that any result opens at once. */
const ROWS_AT_FIRST = 1500;
/** The same for unfolding everything, or every match. */
const ROWS_ON_REQUEST = 30_000;

/** A tree of nodes as a flat list of rows, with a cursor, folding and search. */
export class Document {
  prompt: Prompt | null = null;
  private rows: NodeRow[] = [];
  private laidOutFor = 0;
  private budget = ROWS_AT_FIRST;
  private cursor = 0;
  private readonly scroll = new Scroll();
  private pattern: RegExp | null = null;
  /** Text to find once the width is known. */
  private wanted: string | null = null;

  constructor(
    private readonly session: Session,
    private readonly roots: Node[],
    /** Shared between the results of one pane. */
    private readonly settings = { wraps: true },
  ) {}

  /** "12/80", where there is more than fits. */
  position({ height }: Size): string {
    return this.rows.length > height ? `${this.cursor + 1}/${this.rows.length}` : '';
  }

  find(text: string): void {
    this.wanted = text;
  }

  draw(size: Size, isFocused: boolean): Row[] {
    this.prepare(size);
    return this.scroll.visible(this.rows, this.cursor, size.height, ({ lead, line, start, end, tone }, isSelected) => {
      const keyMatches = this.pattern ? [...rowText(lead).matchAll(this.pattern)] : [];
      const isInKey = (index: number) =>
        keyMatches.some((match) => index >= match.index && index < match.index + match[0].length);
      const gutter = isSelected && isFocused ? span('›', 'accent') : span(' ');
      return [
        gutter,
        ...(keyMatches.length > 0 ? marked(lead, isInKey) : lead),
        ...markedSlice(line, start, end, tone, this.pattern),
      ];
    });
  }

  act(action: Action, size: Size): boolean {
    this.prepare(size);
    if (this.prompt && (action === 'open' || action === 'back')) {
      if (action === 'open' && this.prompt.text) this.search(this.prompt.text);
      this.prompt = null;
      return true;
    }
    const step = stepOf(action, size.height);
    if (step !== undefined) return this.move(step, size.height);
    const node = this.rows[this.cursor]?.node;
    switch (action) {
      case 'search':
        this.prompt = new Prompt('find in this text:');
        return true;
      case 'nextMatch':
      case 'previousMatch':
        return this.pattern !== null && this.goToMatch(action === 'nextMatch' ? 1 : -1);
      case 'back':
        if (!this.pattern) return false;
        this.pattern = null;
        return true;
      case 'wrap':
        this.settings.wraps = !this.settings.wraps;
        return this.layOut(node);
      case 'foldAll':
      case 'unfoldAll':
        return this.setAll(action === 'unfoldAll', node);
      default:
        return node !== undefined && this.actOn(node, action);
    }
  }

  /** By pages, the rows move with the cursor. */
  private move(step: number, height: number): true {
    this.cursor = clamp(this.cursor + step, 0, this.rows.length - 1);
    if (Math.abs(step) > 1) this.scroll.top = clamp(this.scroll.top + step, 0, Math.max(0, this.rows.length - height));
    return true;
  }

  private actOn(node: Node, action: Action): boolean {
    const canFold = isFoldable(node, this.laidOutFor);
    if (action === 'copyValue') {
      const value = node.whole();
      this.session.copy(typeof value === 'string' ? value : stringifyJson(value, 2), node.jq() ?? 'the text');
    } else if (action === 'copyPath') {
      const path = node.jq();
      if (path) this.session.copy(path, `the path ${path}`);
      else this.session.say('This line is not a field of the result, so it has no path.');
    } else if (
      (action === 'open' || (action === 'unfold' && node.parsed === undefined)) &&
      node.mayHoldJson &&
      node.isOpen !== false
    ) {
      if (!node.showParsed(node.parsed === undefined)) this.session.say('This string is not valid JSON.');
      this.unfolded(node);
    } else if (action === 'toggle' || action === 'open' || action === 'unfold') {
      if (!canFold) return true;
      node.isOpen = action === 'unfold' || !node.isOpen;
      this.unfolded(node);
    } else if (action === 'fold') {
      const isFolding = canFold && node.isOpen;
      if (isFolding) node.isOpen = false;
      else if (!node.parent || node.parent.depth < 0) return false;
      this.layOut(isFolding ? node : node.parent);
    } else return false;
    return true;
  }

  private unfolded(node: Node): void {
    this.budget = this.cursor + ROWS_AT_FIRST;
    this.layOut(node);
  }

  private setAll(isOpen: boolean, current: Node | undefined): true {
    const visit = (node: Node) => {
      node.isOpen = isOpen && !node.twinOf ? undefined : false;
      node.made?.forEach(visit);
    };
    this.roots.forEach(visit);
    this.budget = isOpen ? ROWS_ON_REQUEST : 0;
    let anchor = current;
    if (!isOpen) while (anchor?.parent && anchor.parent.depth >= 0) anchor = anchor.parent;
    this.layOut(anchor);
    if (isOpen && this.rows.length > ROWS_ON_REQUEST)
      this.session.say('This is too large to unfold at once; the rest unfolds part by part.');
    return true;
  }

  private prepare({ width }: Size): void {
    if (width - 2 !== this.laidOutFor) {
      this.laidOutFor = width - 2;
      this.layOut(this.rows[this.cursor]?.node);
    }
    if (this.wanted !== null) this.search(this.wanted, true);
    this.wanted = null;
  }

  /** Leaves the cursor on the first row of `anchor`. */
  private layOut(anchor: Node | undefined): true {
    const rows: NodeRow[] = [];
    const visit = (node: Node) => {
      if (isFoldable(node, this.laidOutFor)) node.isOpen ??= rows.length < this.budget;
      if (node === anchor) this.cursor = rows.length;
      for (const row of rowsOf(node, this.laidOutFor, this.settings.wraps)) rows.push(row);
      if (node.isOpen) node.children().forEach(visit);
    };
    this.roots.forEach(visit);
    this.rows = rows;
    this.cursor = clamp(this.cursor, 0, rows.length - 1);
    return true;
  }

  /** Unfolds whatever holds the text, and goes to it. A search that came from outside is for the data, not the heading. */
  private search(text: string, isFromOutside = false): void {
    const pattern = (this.pattern = literalPattern(text));
    let cost = 0;
    const reveal = (node: Node): boolean => {
      if (node.twinOf || cost > ROWS_ON_REQUEST) return false;
      const own = node.hasChildren ? '' : scalarText(node.value) + (node.options.runsOn ?? '');
      if (
        node.parsed === undefined &&
        typeof node.value === 'string' &&
        node.hasChildren &&
        node.value.search(pattern) < 0
      )
        return false;
      const isInside = own.search(pattern) >= 0 || node.children().filter(reveal).length > 0;
      if (isInside && isFoldable(node, this.laidOutFor)) node.isOpen = true;
      if (isInside) cost += node.children().length + own.length / 50;
      return isInside || (!node.isPart && (node.key ?? '').search(pattern) >= 0);
    };
    this.roots.forEach(reveal);
    this.layOut(this.rows[this.cursor]?.node);
    const inData = isFromOutside ? this.matchingRows().find((index) => this.rows[index]?.node.jq()) : undefined;
    this.cursor = (inData ?? this.cursor) - 1;
    this.goToMatch(1, cost > ROWS_ON_REQUEST ? ', and more in the folded parts' : '', isFromOutside);
  }

  private matchingRows(): number[] {
    const { pattern } = this;
    if (!pattern) return [];
    return this.rows.flatMap(({ node, lead, line, start, end }, index) => {
      const at = line.slice(start, end + pattern.source.length).search(pattern);
      const isInKey = start === 0 && !node.twinOf && (lead[1]?.text ?? '').search(pattern) >= 0;
      return isInKey || (at >= 0 && start + at < end) ? [index] : [];
    });
  }

  private goToMatch(direction: 1 | -1, remark = '', isQuiet = false): true {
    const matches = this.matchingRows();
    const next =
      direction > 0
        ? (matches.find((index) => index > this.cursor) ?? matches[0])
        : (matches.findLast((index) => index < this.cursor) ?? matches.at(-1));
    this.cursor = clamp(next ?? this.cursor + 1, 0, this.rows.length - 1);
    if (!isQuiet)
      this.session.say(
        next === undefined
          ? 'Not found in this text.'
          : `${matches.indexOf(next) + 1} of ${plural(matches.length, 'match')}${remark}`,
      );
    if (next === undefined) this.pattern = null;
    return true;
  }
}
