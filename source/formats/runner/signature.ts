/** How a line of ansible-runner's stream starts. */
export const EVENT_OPENING = /\{"uuid"/;

export const EVENT_SIGNATURE = /"(?:event_data":|start_line":|runner_ident":|job_event")/;
