import { shaderCallers, shaderCompareVanilla, shaderReachability, shaderSymbols } from './effects';
import { shaderCompileUnit, shaderValidate, shaderVariants } from './files';

export const SHADER_QUERIES = {
  shaderSymbols,
  shaderCompileUnit,
  shaderVariants,
  shaderCallers,
  shaderReachability,
  shaderValidate,
  shaderCompareVanilla,
};
