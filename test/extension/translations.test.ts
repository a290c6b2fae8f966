import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';

const readJson = (file: string) => JSON.parse(readFileSync(file, 'utf8'));
const placeholders = (text: string) => (text.match(/\{\d\}|command:[\w.]+|#cwtools[\w.]+#/g) ?? []).sort();

function messagesIn(file: string) {
  const messages: string[] = [];
  const visit = (node: ts.Node) => {
    if (ts.isCallExpression(node) && /\bl10n\.t$/.test(node.expression.getText())) {
      expect(ts.isStringLiteralLike(node.arguments[0]), `${file}: ${node.getText()} needs a literal`).toBe(true);
      messages.push((node.arguments[0] as ts.StringLiteral).text);
    }
    node.forEachChild(visit);
  };
  visit(ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest, true));
  return messages;
}

function expectTranslated(english: Record<string, string>, chinese: Record<string, string>) {
  expect(Object.keys(chinese).sort()).toEqual(Object.keys(english).sort());
  for (const [key, text] of Object.entries(english)) {
    expect(placeholders(chinese[key]), key).toEqual(placeholders(text));
    if (text.endsWith('.md')) expect([text, chinese[key]].map(existsSync), key).toEqual([true, true]);
    else expect(chinese[key], key).toMatch(/\p{Script=Han}/u);
  }
}

test('every message in the code has a Chinese translation, and none is left over', () => {
  const files = readdirSync('src/extension', { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith('.ts'),
  );
  const messages = files.flatMap((file) => messagesIn(join('src/extension', file)));
  expectTranslated(Object.fromEntries(messages.map((text) => [text, text])), readJson('l10n/bundle.l10n.zh-cn.json'));
});

test('every text in the manifest has both languages', () => {
  const keys = new Set<string>();
  const { contributes, capabilities } = readJson('package.json');
  JSON.stringify({ contributes, capabilities }, (field, value) => {
    if (typeof value !== 'string') return value;
    if (/^(title|description|markdownDescription)$/.test(field)) expect(value).toMatch(/^%.+%$/);
    if (/^%.+%$/.test(value)) keys.add(value.slice(1, -1));
    return value;
  });
  const english = readJson('package.nls.json');
  expect(Object.keys(english).sort()).toEqual([...keys].sort());
  expectTranslated(english, readJson('package.nls.zh-cn.json'));
});
