import { lazy } from 'react';
import type { EntityView } from '../../core/api/application.ts';
import type { RecordPage as Declared } from '../../core/model/screen.ts';
import { StateDiagramButton } from '../handbook/state-diagram-button.tsx';
import { isAdministrator, type RecordProps, useApplication } from '../model/application.ts';
import { RecordPage } from '../record/record-page.tsx';
import { Timeline } from '../timeline/timeline.tsx';
import { Loading } from '../ui/states.tsx';
import { useFollowOrganisation } from './follow-organisation.ts';
import { Missing } from './missing.tsx';

const WithheldPanel = lazy(() => import('../explain/withheld-panel.tsx'));
const AccessPanel = lazy(() => import('../auth/access-panel.tsx'));

function Access({ entity, record }: RecordProps) {
  const app = useApplication();
  return entity.name === 'User' && isAdministrator(app) && <AccessPanel person={record} />;
}

function Withheld(props: RecordProps) {
  return useApplication().dev && <WithheldPanel {...props} />;
}

const SLOTS = { StateDiagram: StateDiagramButton, Access, Withheld, Timeline };

interface RecordScreenProps {
  entity: EntityView;
  id: string;
  sections?: Declared['sections'];
  plain?: boolean;
}

/** A record's page, with what the other features add to it. */
export default function RecordScreen(props: RecordScreenProps) {
  const isSwitching = useFollowOrganisation(props.entity, props.id);
  return <RecordPage {...props} missing={isSwitching ? <Loading /> : <Missing />} slots={SLOTS} />;
}
