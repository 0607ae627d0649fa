import type { ComponentProps } from 'react';
import { TablePage } from '../table/table-page.tsx';
import { TransferMenu } from '../transfer/transfer-menu.tsx';

/** A table, with what the other features add to it. */
export default function TableScreen(props: Omit<ComponentProps<typeof TablePage>, 'Tools'>) {
  return <TablePage {...props} Tools={TransferMenu} />;
}
