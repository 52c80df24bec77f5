/** What a cluster's delete does about things left in it. Neither deletes a service or terminates an EC2 instance. */
export enum OnDelete {
  /** Fail within ten minutes, naming them. */
  WAIT = "WAIT",
  /** Stop standalone tasks, then drain and deregister container instances. */
  DRAIN = "DRAIN",
}
