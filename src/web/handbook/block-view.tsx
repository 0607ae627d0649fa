import type { Block, Table } from '../../core/api/handbook.ts';
import { Markdown } from '../markdown/markdown.tsx';
import { DiagramView } from './diagram-view.tsx';
import { keyed } from './keyed.ts';

function lines(cell: string[]) {
  return keyed(cell).map(([key, line]) => <p key={key}>{line}</p>);
}

function TableView({ title, head, rows, matrix }: Table) {
  return (
    <div
      className={matrix ? 'framed scrolls matrix' : 'framed listing'}
      tabIndex={matrix ? 0 : undefined}
    >
      <table aria-label={title}>
        <thead>
          <tr>
            {keyed(head).map(([key, name]) => (
              <th key={key} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {keyed(rows).map(([key, [name = [], ...cells]]) => (
            <tr key={key}>
              <th scope="row">{lines(name)}</th>
              {keyed(cells).map(([column, cell]) => (
                <td key={column} data-label={head[column + 1]}>
                  {lines(cell)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function BlockView({ block }: { block: Block }) {
  switch (block.kind) {
    case 'heading':
      return <h3>{block.text}</h3>;
    case 'paragraph':
      return <p>{block.text}</p>;
    case 'prose':
      return <Markdown text={block.markdown} />;
    case 'numbered':
      return (
        <ol>
          {keyed(block.items).map(([key, item]) => (
            <li key={key}>{item}</li>
          ))}
        </ol>
      );
    case 'table':
      return <TableView {...block} />;
    case 'diagram':
      return <DiagramView diagram={block.diagram} />;
  }
}
