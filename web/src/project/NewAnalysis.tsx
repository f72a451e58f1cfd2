export const NewAnalysis = (props: import("../tab-props").PageProps) => <p>{props.state.tab}</p>;
