import { TerraformOutput, TerraformVariable } from 'cdktf';
import { Duration, Size } from 'cdktf-rancher2';
import { newStack, synth } from '../support/stacks';

describe('Size and Duration', () => {
  test.each([
    [() => Size.gibibytes(0.5).toMebibytes(), 512],
    [() => Size.tebibytes(2).toGibibytes(), 2048],
    [() => Duration.hours(1.1).toSeconds(), 3960],
    [() => Duration.days(2).toHours(), 48],
  ])('convert: %#', (convert, expected) => {
    expect(convert()).toBe(expected);
  });

  test.each([
    [() => Size.gibibytes(-1), 'Size.gibibytes() takes a number of at least 0, not -1.'],
    [() => Size.gibibytes('8'), `not '8'.`],
    [() => Duration.minutes(NaN), 'not NaN.'],
    [() => Duration.minutes(90).toHours(), 'Duration.minutes(90) is not a whole number of hours'],
  ])('refuse: %#', (convert, message) => {
    expect(convert).toThrow(message);
  });

  test('leave the sum to Terraform when the amount is a token', () => {
    const stack = newStack();
    const { numberValue } = new TerraformVariable(stack, 'n', {});
    new TerraformOutput(stack, 'o', {
      value: [Size.gibibytes(numberValue).toMebibytes(), Duration.minutes(numberValue).toHours()],
    });
    expect(synth(stack).output.o.value).toEqual(['${(var.n * 1024)}', '${(var.n / 60)}']);
  });
});
