/** Where cdk8s's signatures say `any`. Apps that compile against them would not compile against `unknown`. */
// biome-ignore lint/suspicious/noExplicitAny: the public types must accept and give what cdk8s's do
export type Untyped = any;
