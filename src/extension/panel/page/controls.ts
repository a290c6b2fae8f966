/** The controls that differ from one drawing to another, and its legend. */
import type { Action, PageDrawing } from '../messages';

/** Look an element up before any drawing arrives, since its items may have the same ids. */
export const byId = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;

const [choosing, choiceLabel, switching, switches, buttons, legend, keys] =
  'choosing choice-label switching switches buttons legend keys'.split(' ').map(byId);
const choice = byId<HTMLSelectElement>('choice');

export class Controls {
  /** What each container was last filled from. One that is filled anew loses the keyboard. */
  private readonly filled = new Map<HTMLElement, string>();

  constructor(private readonly send: (action: Action) => void) {
    choice.onchange = () => send({ type: 'choose', value: choice.value });
  }

  show(drawing: PageDrawing): void {
    choosing.hidden = !drawing.choice;
    choiceLabel.textContent = drawing.choice?.label ?? '';
    this.fill(choice, drawing.choice?.options ?? [], (option) => new Option(option, option));
    choice.value = drawing.choice?.value ?? '';

    const offered = drawing.switches ?? [];
    switching.hidden = offered.length === 0;
    const names = offered.map(({ name }) => name);
    this.fill(switches, names, (name) => {
      const box = Object.assign(document.createElement('input'), { type: 'checkbox' });
      box.onchange = () => this.send({ type: 'switch', name, isOn: box.checked });
      const label = document.createElement('label');
      label.append(box, name);
      return label;
    });
    switches.querySelectorAll('input').forEach((box, index) => (box.checked = offered[index].isOn));

    this.fill(buttons, drawing.buttons ?? [], ({ id, label, title = '', itemKey }) => {
      const button = Object.assign(document.createElement('button'), { textContent: label, title });
      button.classList.toggle('for-item', itemKey !== undefined);
      button.onclick = () => this.send({ type: 'press', button: id });
      return button;
    });
    this.fill(legend, drawing.legend, ({ sample, text }) => {
      const entry = Object.assign(document.createElement('span'), {
        innerHTML: `<svg width="26" height="12">${sample}</svg> `,
      });
      entry.append(text);
      return entry;
    });
    keys.title = keys.textContent = drawing.keys;
  }

  showSelection(hasSelection: boolean): void {
    buttons.querySelectorAll<HTMLButtonElement>('.for-item').forEach((button) => (button.disabled = !hasSelection));
  }

  private fill<T>(container: HTMLElement, values: T[], make: (value: T) => Element): void {
    const content = JSON.stringify(values);
    if (this.filled.get(container) !== content) container.replaceChildren(...values.map(make));
    this.filled.set(container, content);
  }
}
