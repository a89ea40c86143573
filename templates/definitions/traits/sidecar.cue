import (
	"keelson/patching"
	"keelson/probes"
	"keelson/shapes"
)

sidecar: {
	type:        "trait"
	description: "Adds a container to the pod."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps", "daemonsets.apps", "jobs.batch", "cronjobs.batch"]
		podDisruptive: true
	}
}

template: {
	parameter: {
		// +usage=Name of the container
		name: string
		// +usage=Image to run
		image: string
		// +usage=Command to run, in place of the image's entrypoint
		cmd?: [...string]
		// +usage=Arguments of the command
		args?: [...string]
		// +usage=Environment variables
		env?: [...shapes.Env]
		// +usage=Volumes of the pod to mount
		volumes?: [...{
			// +usage=Name of a volume that the pod has
			name: string
			// +usage=Path in this container
			path: string
		}]
		// +usage=Check that restarts the container when it fails
		livenessProbe?: probes.#Probe
		// +usage=Check that keeps traffic from the pod while it fails
		readinessProbe?: probes.#Probe
	}

	patch: (patching.Pod & {
		workload: context.output
		podSpec: {
			// +patchKey=name
			containers: [{
				name:  parameter.name
				image: parameter.image
				if parameter.cmd != _|_ {command: parameter.cmd}
				if parameter.args != _|_ {args: parameter.args}
				if parameter.env != _|_ {env: parameter.env}
				if parameter.volumes != _|_ {
					volumeMounts: [for volume in parameter.volumes {name: volume.name, mountPath: volume.path}]
				}
				if parameter.livenessProbe != _|_ {livenessProbe: parameter.livenessProbe}
				if parameter.readinessProbe != _|_ {readinessProbe: parameter.readinessProbe}
			}]
		}
	}).out
}
