# shellcheck shell=bash
# Like ATB's script: bash only, unsafe under `set -u`, and it asks torch for the C++ ABI unless an argument gives it.
[[ -z $ZSH_VERSION ]] || echo 'zsh' >/dev/null
abi=''
for argument in "$@"; do
  [[ $argument =~ ^--cxx_abi=([01])$ ]] && abi=${BASH_REMATCH[1]}
done
if [[ -z $abi ]]; then
  abi=1
  if python3 -c 'import torch' &>/dev/null; then
    [[ $(python3 -c 'import torch; print(torch.compiled_with_cxx11_abi())') = True ]] || abi=0
  fi
fi
export ATB_HOME_PATH=@HOME@/cxx_abi_$abi
export LD_LIBRARY_PATH=$ATB_HOME_PATH/lib:$ATB_HOME_PATH/examples:$ATB_HOME_PATH/tests/atbopstest:$LD_LIBRARY_PATH
export PATH=$ATB_HOME_PATH/bin:$PATH
export ATB_STREAM_SYNC_EVERY_KERNEL_ENABLE=0 ATB_MATMUL_SHUFFLE_K_ENABLE=1 LCCL_DETERMINISTIC=0
export ATB_SHARE_MEMORY_NAME_SUFFIX=''
