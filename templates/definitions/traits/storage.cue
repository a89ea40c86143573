import (
	"keelson/mounts"
	"keelson/patching"
	"keelson/shapes"
)

storage: {
	type:        "trait"
	description: "Mounts claims, ConfigMaps, Secrets and folders in the first container, and creates the objects behind them."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps", "daemonsets.apps", "jobs.batch", "cronjobs.batch"]
		podDisruptive: true
	}
}

template: {
	_object: {
		// +usage=Name of the object
		name: string
		// +usage=Use an object that exists, and create none
		mountOnly: *false | bool
		mounts.SubPath
	}

	_dataSource: {
		// +usage=Name of the source
		name: string
		// +usage=Kind of the source, such as VolumeSnapshot
		kind: string
		// +usage=API group of that kind
		apiGroup: string
	}

	_claim: {
		_object

		// +usage=Path in the container, of the folder or of the block device
		mountPath: string
		// +usage=Filesystem, or Block for a raw device
		volumeMode: *"Filesystem" | string
		// +usage=How nodes may attach the volume
		accessModes: *["ReadWriteOnce"] | [...string]
		// +usage=PersistentVolume to bind to
		volumeName?: string
		// +usage=Storage class; the cluster's default when left out
		storageClassName?: string
		// +usage=Size of the volume
		resources: {
			// +usage=The least that it needs
			requests: {
				// +usage=Size, such as "20Gi"
				storage: *"8Gi" | shapes.Size
			}
			// +usage=The most that it may get
			limits?: {
				// +usage=Size, such as "50Gi"
				storage?: shapes.Size
			}
		}
		// +usage=Snapshot or claim to fill the volume from
		dataSource?: _dataSource
		// +usage=Object of any kind to fill the volume from
		dataSourceRef?: _dataSource
		// +usage=PersistentVolumes that may be bound
		selector?: shapes.#Selector
	}

	_keyed: {
		_object
		mounts.Files

		// +usage=Path in the container; not mounted when left out
		mountPath?: string
		// +usage=Mount it read-only
		readOnly: *false | bool
	}

	_variable: {
		// +usage=Name of the variable; it replaces one that the container has
		envName: string
	}

	_configMapVariable: {
		_variable

		// +usage=Key that holds the value
		configMapKey: string
	}

	_secretVariable: {
		_variable

		// +usage=Key that holds the value
		secretKey: string
	}

	parameter: {
		// +usage=PersistentVolumeClaims
		pvc: [..._claim]
		// +usage=ConfigMaps
		configMap: [...{
			_keyed

			// +usage=Contents, by key
			data?: shapes.Strings
			// +usage=An environment variable to set from a key
			mountToEnv?: _configMapVariable
			// +usage=Environment variables to set from keys
			mountToEnvs?: [..._configMapVariable]
		}]
		// +usage=Secrets
		secret: [...{
			_keyed

			// +usage=Contents in base64, by key
			data?: shapes.Strings
			// +usage=Contents as plain text, by key
			stringData?: shapes.Strings
			// +usage=An environment variable to set from a key
			mountToEnv?: _secretVariable
			// +usage=Environment variables to set from keys
			mountToEnvs?: [..._secretVariable]
		}]
		// +usage=Scratch folders that last as long as the pod
		emptyDir: [...mounts.Mount & mounts.SubPath & mounts.EmptyDir]
		// +usage=Paths of the node
		hostPath: [...{
			mounts.Mount

			// +usage=Path on the node
			path: string
			// +usage=What must be at that path
			type: *"Directory" | "DirectoryOrCreate" | "FileOrCreate" | "File" | "Socket" | "CharDevice" | "BlockDevice"
		}]
	}

	let attached = [
		for item in parameter.pvc {
			given:    item
			isDevice: item.volumeMode == "Block"
			volume: {name: "pvc-\(item.name)", persistentVolumeClaim: claimName: item.name}
		},
		for item in parameter.configMap if item.mountPath != _|_ {
			given:    item
			isDevice: false
			volume: {name: "configmap-\(item.name)", configMap: {name: item.name} & (mounts.FileOptions & {from: item}).out}
		},
		for item in parameter.secret if item.mountPath != _|_ {
			given:    item
			isDevice: false
			volume: {name: "secret-\(item.name)", secret: {secretName: item.name} & (mounts.FileOptions & {from: item}).out}
		},
		for item in parameter.emptyDir {
			given:    item
			isDevice: false
			volume: {name: "emptydir-\(item.name)", emptyDir: medium: item.medium}
		},
		for item in parameter.hostPath {
			given:    item
			isDevice: false
			volume: {name: "hostpath-\(item.name)", hostPath: {path: item.path, type: item.type}}
		},
	]

	let newMounts = [for each in attached if !each.isDevice {
		name:      each.volume.name
		mountPath: each.given.mountPath
		if each.given.subPath != _|_ {subPath: each.given.subPath}
		if each.given.readOnly != _|_ if each.given.readOnly {readOnly: true}
	}]
	let firstContainer = (patching.Containers & {workload: context.output}).out[0]
	let oldMounts = [if firstContainer.volumeMounts != _|_ for mount in firstContainer.volumeMounts {mount}]

	let variables = [
		for source in ["configMap", "secret"]
		let items = parameter[source]
		let single = [for item in items if item.mountToEnv != _|_ {object: item.name, wanted: item.mountToEnv}]
		let listed = [for item in items if item.mountToEnvs != _|_ for each in item.mountToEnvs {object: item.name, wanted: each}]
		for group in [single, listed] for each in group {
			name: each.wanted.envName
			valueFrom: "\(source)KeyRef": {name: each.object, key: each.wanted["\(source)Key"]}
		},
	]

	patch: (patching.Pod & {
		workload: context.output
		podSpec: {
			containers: [{
				// A merge by name would lose the second mount of one volume.
				// +patchStrategy=replace
				volumeMounts: [
					for mount in oldMounts {mount},
					for mount in newMounts
					if len([for old in oldMounts if old.name == mount.name && old.mountPath == mount.mountPath {old}]) == 0 {mount},
				]
				// Whole variables are replaced: the API server refuses `value` beside `valueFrom`.
				// +patchKey=name
				// +patchStrategy=retainKeys
				env: variables
				// +patchKey=name
				volumeDevices: [for each in attached if each.isDevice {name: each.volume.name, devicePath: each.given.mountPath}]
			}, ...]
			// +patchKey=name
			volumes: (mounts.FirstOfEachName & {all: [for each in attached {each.volume}]}).out
		}
	}).out

	outputs: {
		for item in parameter.pvc if !item.mountOnly {
			"pvc-\(item.name)": {
				apiVersion: "v1"
				kind:       "PersistentVolumeClaim"
				metadata: name: item.name
				spec: {
					for field in ["accessModes", "volumeMode", "volumeName", "storageClassName", "resources", "dataSource", "dataSourceRef", "selector"]
					if item[field] != _|_ {(field): item[field]}
				}
			}
		}
		for item in parameter.configMap if !item.mountOnly {
			"configmap-\(item.name)": {
				apiVersion: "v1"
				kind:       "ConfigMap"
				metadata: name: item.name
				if item.data != _|_ {data: item.data}
			}
		}
		for item in parameter.secret if !item.mountOnly {
			"secret-\(item.name)": {
				apiVersion: "v1"
				kind:       "Secret"
				metadata: name: item.name
				if item.data != _|_ {data: item.data}
				if item.stringData != _|_ {stringData: item.stringData}
			}
		}
	}
}
