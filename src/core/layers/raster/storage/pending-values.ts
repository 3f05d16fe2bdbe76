// A raster's values to come, in a simultaneous behaviour.
/**
 * In a simultaneous behaviour: what a raster's cells will hold once the turns so far have landed. Everyone sees the cells
 * as they were, but nobody can take what an earlier turn has taken.
 */
export class PendingValues {
  private readonly byCell = new Map<number, number>();
  /** Cells and their values, in turn, that the other workers have yet to hear of. */
  private news: number[] = [];

  of(cell: number): number | undefined {
    return this.byCell.get(cell);
  }

  set(cell: number, value: number): void {
    this.byCell.set(cell, value);
    this.news.push(cell, value);
  }

  takeNews(): Float64Array {
    const news = Float64Array.from(this.news);
    this.news = [];
    return news;
  }

  hear(news: Float64Array): void {
    for (let i = 0; i < news.length; i += 2) this.byCell.set(news[i], news[i + 1]);
  }
}
