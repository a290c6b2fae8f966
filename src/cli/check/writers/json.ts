import type { Writer } from '../report';

export const writeJson: Writer = ({ diagnostics, summary }) => JSON.stringify({ diagnostics, summary });
