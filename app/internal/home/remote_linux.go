package home

import (
	"slices"

	"golang.org/x/sys/unix"
)

// networkSystems leaves out FUSE and 9p, which are often a disk of this machine.
var networkSystems = []uint32{
	unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.AFS_SUPER_MAGIC, unix.AFS_FS_MAGIC, unix.CEPH_SUPER_MAGIC,
}

func isRemote(path string) bool {
	var system unix.Statfs_t
	return unix.Statfs(path, &system) == nil && slices.Contains(networkSystems, uint32(system.Type))
}
