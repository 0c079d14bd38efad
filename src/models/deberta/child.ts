import { serve } from "../process/serve.js";
import { createMethods } from "./methods.js";

serve(createMethods);
