/** Version 1.17.0 ships no types of its own. */
declare module "onnxruntime-node" {
  import * as ort from "onnxruntime-common";
  export default ort;
}
