import { expect, test } from 'vitest';
import { editorArguments } from '../../../src/ui/explore/editor.js';

test.each([
  ['vim', ['+7', '/a.yaml']],
  ['/home/code/bin/nano', ['+7', '/a.yaml']],
  ['code --wait', ['--goto', '/a.yaml:7']],
  ['"/opt/Sublime Text/subl" -w', ['/a.yaml:7']],
  ['idea --wait', ['--line', '7', '/a.yaml']],
])('%s is told the line in its own way', (editor, expected) => {
  expect(editorArguments(editor, '/a.yaml', 7)).toEqual(expected);
});
