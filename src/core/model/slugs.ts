import type { Field } from './entity.ts';

/** Whether the field's default is a slug that gets `-2`, `-3` and so on where it is taken. */
export function hasSlugDefault({ unique, default: given }: Field): boolean {
  return unique && given?.root.kind === 'call' && given.root.name === 'slug';
}
