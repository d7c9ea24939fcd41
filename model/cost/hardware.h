#pragma once

namespace joinscope {

// What the simulator needs to know of the machines, beyond what the conf says.
struct Hardware {
  double disk_bytes_per_second = 400e6;      // one host's local disks
  double network_bytes_per_second = 1.25e9;  // one host's inbound link
  double storage_bytes_per_second = 20e9;    // the file system or object store, for the whole cluster
};

}  // namespace joinscope
