/** Client configurations as people write them, and readers that share no code with the writer under test. */
import { parse as parseStrictToml } from 'smol-toml';
import stripJsonComments from 'strip-json-comments';
import { BOM } from '../support/files';
import { seededRandom } from '../support/random';

/** TOML is read as 1.0, which is why smol-toml is held below 1.6. */
export function readIndependently(file: string, text: string, trailingCommas = true): any {
  const body = text.replace(BOM, '');
  if (file.endsWith('.toml')) return parseStrictToml(body);
  return JSON.parse(stripJsonComments(body, { trailingCommas }).trim() || '{}');
}

const isTable = (value: unknown) => typeof value === 'object' && !Array.isArray(value);

/** Marks what belongs to the user, so that its text can be looked for afterwards. */
const isUsers = (keyOrValue: unknown) => /^(--read-only|disabled_tools|my[ _.\w]*|github|docs)$/.test(`${keyOrValue}`);

/** Writes a value with random layout and comments. `untouchable` collects the text that no edit may alter. */
export class Typist {
  readonly untouchable: string[] = [];
  readonly trailingCommas: boolean;
  private readonly random: () => number;
  private readonly eol: string;
  private notes = 0;

  constructor(seed: number) {
    this.random = seededRandom(seed);
    this.eol = this.oneOf('\n', '\r\n');
    this.trailingCommas = this.chance(0.4);
  }

  chance(probability = 0.5) {
    return this.random() < probability;
  }

  oneOf<T>(...choices: T[]): T {
    return choices[Math.floor(this.random() * choices.length)];
  }

  /** The keys in random order, each left out now and then unless it is `required`. */
  table(required: object, optional: object = {}) {
    const entries = [...Object.entries(required), ...Object.entries(optional).filter(() => this.chance())];
    const ranked = entries.map((entry) => ({ entry, rank: this.random() })).sort((a, b) => a.rank - b.rank);
    return Object.fromEntries(ranked.map(({ entry }) => entry));
  }

  file(name: string, value: object) {
    const text = name.endsWith('.toml')
      ? this.tomlSection([], value).replace(/\n$/, this.oneOf('', '\n', '\n\n'))
      : `${this.note('//', '\n')}${this.json(value)}${this.note('//')}${this.oneOf('', '\n')}`;
    return this.oneOf('', BOM) + text.replaceAll('\n', this.eol);
  }

  private keep(text: string) {
    this.untouchable.push(text.replaceAll('\n', this.eol));
    return text;
  }

  private note(mark: string, end = '') {
    const words = this.oneOf('why', '"cwtools": {', '[mcp_servers.cwtools]', 'a, b ] }', "it's 模组");
    return this.chance(0.3)
      ? ` ${this.keep(`${mark} ${words} ${this.notes++}${mark === '/*' ? ' */' : ''}`)}${end}`
      : '';
  }

  /** `items` are the texts, each with whether it is the user's. A comment beside such a one must stay beside it. */
  private list([open, close]: string, items: [string, boolean][], mark?: string, trailingComma = false) {
    const indent = this.oneOf('', ' ', '    ', '\t');
    const breaks = this.oneOf(0, 0.5, 1, 1);
    const gap = () => (mark && this.chance(breaks) ? `${this.note(mark)}\n` : this.oneOf('', ' '));
    const lines = items.map(([item, kept], index) => {
      const comma = index < items.length - 1 || trailingComma ? this.oneOf(',', ',', ' ,') : '';
      const [text, end] = [item + comma + (mark === '//' ? this.note('/*') : ''), gap()];
      if (kept) this.keep((text + end).trimEnd());
      return indent + text + end;
    });
    return open + gap() + lines.join('') + close;
  }

  private json(value: any): string {
    if (typeof value !== 'object') return JSON.stringify(value);
    const items = Object.entries(value).map(([key, item]): [string, boolean] =>
      Array.isArray(value)
        ? [this.json(item), isUsers(item)]
        : [`"${key}"${this.oneOf(':', ': ', ' : ', ':\n')}${this.json(item)}`, isUsers(key)],
    );
    return this.list(Array.isArray(value) ? '[]' : '{}', items, '//', this.trailingCommas);
  }

  private tomlKey(path: string[]) {
    const quoted = (key: string) => this.oneOf(`"${key}"`, `'${key}'`, ...(/^\w+$/.test(key) ? [key, key, key] : []));
    return path.map(quoted).join(this.oneOf('.', '.', ' . '));
  }

  private tomlValue(value: any): string {
    if (typeof value === 'string') {
      return this.oneOf(JSON.stringify(value), `'${value}'`, `'''\n${value}'''`);
    }
    if (typeof value === 'number') return this.oneOf(`${value}`, `${value}.0`, `0x${value.toString(16)}`);
    if (typeof value !== 'object') return `${value}`;
    if (!isTable(value)) {
      const items = value.map((item) => [this.tomlValue(item), isUsers(item)]);
      return this.list('[]', items, '#', this.trailingCommas);
    }
    return this.list(
      '{}',
      Object.entries(value).flatMap(([key, item]) => this.tomlPairs([key], item)),
    );
  }

  /** One pair, or for a table now and then its dotted keys. */
  private tomlPairs(path: string[], value: any): [string, boolean][] {
    if (isTable(value) && Object.keys(value).length > 0 && this.chance()) {
      return Object.entries(value).flatMap(([key, item]) => this.tomlPairs([...path, key], item));
    }
    return [[this.tomlKey(path) + this.oneOf('=', ' = ', '   = ') + this.tomlValue(value), path.some(isUsers)]];
  }

  private tomlSection(path: string[], table: object): string {
    const entries = Object.entries(table);
    const headed = entries.filter(([, value]) => isTable(value) && this.chance(0.65));
    const lines = entries
      .filter((entry) => !headed.includes(entry))
      .flatMap(([key, value]) => this.tomlPairs([key], value))
      .map(([pair, kept]) => {
        const line = this.oneOf('', '', '  ') + pair + this.note('#');
        return `${this.note('#', '\n')}${kept || path.some(isUsers) ? this.keep(line) : line}\n`;
      });
    const isImplied = path.length === 0 || (lines.length === 0 && headed.length > 0 && this.chance());
    const header = isImplied ? '' : `${this.oneOf('', '\n')}[${this.tomlKey(path)}]${this.note('#')}\n`;
    const own = header + lines.join('');
    const below = headed.map(([key, value]) => this.tomlSection([...path, key], value)).join('');
    return path.length > 0 && this.chance(0.2) ? below + own : own + below;
  }
}
