# Two machines with four GPUs each, and one file system for the run's folder. On each machine add
# --machine_rank N --main_process_ip ADDRESS, where the address is machine 0's.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 2
num_processes: 8
main_process_port: 29500
rdzv_backend: static
same_network: true
gpu_ids: all
use_cpu: false
