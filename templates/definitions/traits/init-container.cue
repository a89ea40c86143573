import (
	"keelson/mounts"
	"keelson/patching"
	"keelson/shapes"
)

"init-container": {
	type:        "trait"
	description: "Adds a container that runs first, and shares a scratch folder with the component's own."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps", "daemonsets.apps", "jobs.batch", "cronjobs.batch"]
		podDisruptive: true
	}
}

template: {
	parameter: {
		// +usage=Name of the init container
		name: string
		// +usage=Image to run
		image: string
		// +usage=When to pull the image
		imagePullPolicy: *"IfNotPresent" | "Always" | "Never"
		// +usage=Command to run, in place of the image's entrypoint
		cmd?: [...string]
		// +usage=Arguments of the command
		args?: [...string]
		// +usage=Environment variables
		env?: [...shapes.Env]
		// +usage=Name of the shared volume
		mountName: *"workdir" | string
		// +usage=Path of the shared volume in the component's container
		appMountPath: string
		// +usage=Path of the shared volume in the init container
		initMountPath: string
		// +usage=Other volumes of the pod to mount in the init container
		extraVolumeMounts: [...mounts.Mount]
	}

	patch: (patching.Pod & {
		workload: context.output
		podSpec: {
			// +patchKey=name
			containers: [{
				name: context.name
				volumeMounts: [{name: parameter.mountName, mountPath: parameter.appMountPath}]
			}]
			// +patchKey=name
			initContainers: [{
				name:            parameter.name
				image:           parameter.image
				imagePullPolicy: parameter.imagePullPolicy
				if parameter.cmd != _|_ {command: parameter.cmd}
				if parameter.args != _|_ {args: parameter.args}
				if parameter.env != _|_ {env: parameter.env}
				volumeMounts: [
					{name: parameter.mountName, mountPath: parameter.initMountPath},
					for mount in parameter.extraVolumeMounts {mount},
				]
			}]
			// +patchKey=name
			volumes: [{name: parameter.mountName, emptyDir: {}}]
		}
	}).out
}
