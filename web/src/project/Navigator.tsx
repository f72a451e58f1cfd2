export const Navigator = (props: import("../tab-props").PageProps) => <p>{props.state.tab}</p>;
