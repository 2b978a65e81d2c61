# shellcheck shell=bash disable=SC2155
# Like the toolkit's script before 8.5: duplicates on every use, and a trailing colon for a variable that was unset.
export ASCEND_TOOLKIT_HOME=@HOME@
cann=$ASCEND_TOOLKIT_HOME
export LD_LIBRARY_PATH=$cann/lib64:$cann/lib64/plugin/opskernel:$cann/lib64/plugin/nnengine:$cann/opp/built-in/op_impl/ai_core/tbe/op_tiling/lib/linux/$(uname -m):$LD_LIBRARY_PATH
export LD_LIBRARY_PATH=$cann/tools/aml/lib64:$cann/tools/aml/lib64/plugin:$LD_LIBRARY_PATH
export PYTHONPATH=$cann/python/site-packages:$cann/opp/built-in/op_impl/ai_core/tbe:$PYTHONPATH
export PATH=$cann/bin:$cann/compiler/ccec_compiler/bin:$cann/tools/ccec_compiler/bin:$PATH
export ASCEND_HOME_PATH=$cann ASCEND_AICPU_PATH=$cann ASCEND_OPP_PATH=$cann/opp TOOLCHAIN_HOME=$cann/toolkit
