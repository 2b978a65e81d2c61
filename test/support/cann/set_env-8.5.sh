# shellcheck shell=bash disable=SC2155
# Like the toolkit's script from 8.5: it drops earlier entries of its own prefix only, and adds stubs when it sees no driver.
cann=@HOME@
for variable in PATH LD_LIBRARY_PATH PYTHONPATH; do
  kept=''
  IFS=: read -ra entries <<<"${!variable}"
  for entry in "${entries[@]}"; do
    [[ $entry = "${cann%/*}"/cann[/_-]* ]] || kept+=${kept:+:}$entry
  done
  export "$variable=$kept"
done

stubs=:$cann/devlib
for entry in ${LD_LIBRARY_PATH//:/ }; do
  [[ $entry = *driver* && -e $entry/libascend_hal.so ]] && stubs=''
done
driver=/usr/local/Ascend/driver/lib64
[[ :$PATH: = *:/sbin:* ]] || PATH+=:/sbin

export PATH=$cann/bin:$cann/tools/ccec_compiler/bin:$cann/tools/profiler/bin:$cann/tools/ascend_system_advisor/asys:$cann/tools/show_kernel_debug_data:$cann/tools/msobjdump:$PATH
export LD_LIBRARY_PATH=$cann/lib64:$cann/lib64/plugin/opskernel:$cann/lib64/plugin/nnengine:$cann/opp/built-in/op_impl/ai_core/tbe/op_tiling/lib/linux/$(uname -m):$driver:$driver/common:$driver/driver${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}$stubs
export PYTHONPATH=$cann/python/site-packages:$cann/opp/built-in/op_impl/ai_core/tbe:$PYTHONPATH
export CMAKE_PREFIX_PATH=$cann/toolkit/tools/tikicpulib/lib/cmake:$cann/lib64/cmake${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
export ASCEND_HOME_PATH=$cann ASCEND_TOOLKIT_HOME=$cann ASCEND_AICPU_PATH=$cann
export ASCEND_OPP_PATH=$cann/opp TOOLCHAIN_HOME=$cann/toolkit
