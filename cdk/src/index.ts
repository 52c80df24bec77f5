export { Convergence, WaitFor } from "./convergence";
export { OnDelete } from "./on-delete";
export { PreDeployTask } from "./pre-deploy-task";
export { UseSteady, UseSteadyProps } from "./use-steady";
