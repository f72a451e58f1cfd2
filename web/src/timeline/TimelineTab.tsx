export const TimelineTab = (props: import("../tab-props").TabProps) => <p>{props.state.tab}</p>;
