import type { Path } from '../path.ts';
import type { Document } from './documents.ts';
import { type ItemBatch, type ListBatches, splitJsonList } from './list-batches.ts';
import { type DuplicateKey, NodePositions, type Position } from './node-positions.ts';
import type { Section } from './split.ts';

export type { DuplicateKey, Position };

/** Converts a position in `batch` to one in the source. */
const toSourcePosition = ({ line, column }: Position, batch: ItemBatch | undefined): Position => ({
  line,
  column: line - 1 === batch?.line ? column + batch.columnOffset : column,
});

/** Maps paths to lines and columns in one document that `readDocuments` has accepted. */
export class Positions {
  /** The whole document or, for a large list, all but its items. */
  private readonly outline: NodePositions;
  private readonly batches: ListBatches['batches'];
  /** Only the last batch in use is kept parsed, to bound the memory. */
  private current: { batch: ItemBatch; positions: NodePositions } | undefined;

  /** Parses `text` again unless the document has its `events`; see `ReadOptions.keepEvents`. */
  constructor(document: Section & Pick<Document, 'events' | 'list' | 'isJson'>) {
    const list = document.isJson ? splitJsonList(document) : document.list;
    this.outline = new NodePositions(list?.outline ?? document);
    this.batches = list?.batches ?? [];
  }

  /** The position of the key or item at `path` or, if that is not in the source, of its nearest ancestor. */
  getPosition(path: Path): Position {
    const { positions, localPath, batch } = this.resolvePath(path);
    return toSourcePosition(positions.getPosition(localPath), batch);
  }

  /** The source text of the scalar at `path`: `1.10`, where its value is 1.1. */
  getScalarSource(path: Path): string | undefined {
    const { positions, localPath } = this.resolvePath(path);
    return positions.getScalarSource(localPath);
  }

  /** Each occurrence of a key after its first in the same mapping. */
  findDuplicateKeys(): DuplicateKey[] {
    const findInBatch = (batch: ItemBatch): DuplicateKey[] =>
      new NodePositions(batch).findDuplicateKeys().map(({ path: [, index, ...rest], at, first }) => ({
        path: ['items', Number(index) + batch.firstIndex, ...rest],
        at: toSourcePosition(at, batch),
        first: toSourcePosition(first, batch),
      }));
    return [...this.outline.findDuplicateKeys(), ...this.batches.flatMap(findInBatch)];
  }

  private resolvePath(path: Path): { positions: NodePositions; localPath: Path; batch?: ItemBatch } {
    const index = path[0] === 'items' ? Number(path[1]) : NaN;
    const batch = this.batches.findLast(({ firstIndex }) => firstIndex <= index);
    if (!batch) return { positions: this.outline, localPath: path };
    if (this.current?.batch !== batch) this.current = { batch, positions: new NodePositions(batch) };
    return { ...this.current, localPath: ['items', index - batch.firstIndex, ...path.slice(2)] };
  }
}
