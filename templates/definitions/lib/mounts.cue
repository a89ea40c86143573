// Volumes, and where a container mounts them.
package mounts

Files: {
	// +usage=Permission bits of the files, in decimal (420 is 0644)
	defaultMode: *420 | int
	// +usage=Keys to mount; all of them when left out
	items?: [...{
		// +usage=Key to mount
		key: string
		// +usage=Path of its file, relative to the mount
		path: string
		// +usage=Permission bits of this file, in decimal (511 is 0777)
		mode: *511 | int
	}]
}

EmptyDir: {
	// +usage=Memory for a RAM disk; empty for the node's disk
	medium: *"" | "Memory"
}

_claim: {
	// +usage=Name of an existing PersistentVolumeClaim
	claimName: string
}

_configMap: {
	// +usage=Name of an existing ConfigMap
	cmName: string
	Files
}

_secret: {
	// +usage=Name of an existing Secret
	secretName: string
	Files
}

_hostPath: {
	// +usage=Path on the node
	path: string
	// +usage=Whether mounts made below it are shared with the node
	mountPropagation?: "None" | "HostToContainer" | "Bidirectional"
	// +usage=Mount it read-only
	readOnly?: bool
}

Mount: {
	// +usage=Name of the volume
	name: string
	// +usage=Path in the container
	mountPath: string
}

SubPath: {
	// +usage=Mount only this path of the volume
	subPath?: string
}

// The `volumeMounts` parameter of a component.
BySource: {
	// +usage=PersistentVolumeClaims to mount
	pvc?: [...Mount & SubPath & _claim]
	// +usage=ConfigMaps to mount as files
	configMap?: [...Mount & SubPath & _configMap]
	// +usage=Secrets to mount as files
	secret?: [...Mount & SubPath & _secret]
	// +usage=Scratch folders that last as long as the pod
	emptyDir?: [...Mount & SubPath & EmptyDir]
	// +usage=Paths of the node to mount
	hostPath?: [...Mount & SubPath & _hostPath]
}

// An item of the older `volumes` parameter.
Typed: {
	Mount

	// +usage=Source of the volume, which decides the other properties
	type: *"emptyDir" | "pvc" | "configMap" | "secret"
	if type == "emptyDir" {EmptyDir}
	if type == "pvc" {_claim}
	if type == "configMap" {_configMap}
	if type == "secret" {_secret}
}

// The fields that a ConfigMap volume and a Secret volume have in common.
FileOptions: {
	from: _
	out: {
		defaultMode: from.defaultMode
		if from.items != _|_ {items: from.items}
	}
}

// A pod may mount a volume many times, but declares it once.
FirstOfEachName: {
	all: [...]
	out: [
		for index, volume in all
		let same = [for position, other in all if other.name == volume.name {position}]
		if same[0] == index {volume},
	]
}

// A container's mounts and its pod's volumes, from a list of {source, item}.
Render: {
	entries: [...]

	containerMounts: [for entry in entries let item = entry.item {
		name:      item.name
		mountPath: item.mountPath
		if item.subPath != _|_ {subPath: item.subPath}
		if entry.source == "hostPath" {
			if item.mountPropagation != _|_ {mountPropagation: item.mountPropagation}
			if item.readOnly != _|_ {readOnly: item.readOnly}
		}
	}]

	let declared = [for entry in entries let item = entry.item {
		name: item.name
		if entry.source == "pvc" {persistentVolumeClaim: claimName: item.claimName}
		if entry.source == "configMap" {configMap: {name: item.cmName} & (FileOptions & {from: item}).out}
		if entry.source == "secret" {secret: {secretName: item.secretName} & (FileOptions & {from: item}).out}
		if entry.source == "emptyDir" {emptyDir: medium: item.medium}
		if entry.source == "hostPath" {hostPath: path: item.path}
	}]
	podVolumes: (FirstOfEachName & {all: declared}).out
}
