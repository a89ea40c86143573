// The pod that every component type but k8s-objects runs.
package pods

import (
	"keelson/mounts"
	"keelson/probes"
	"keelson/shapes"
)

Parameters: {
	// +usage=Container image to run
	// +short=i
	image: string
	// +usage=When to pull the image
	imagePullPolicy?: shapes.PullPolicy
	// +usage=Names of the Secrets that hold registry credentials
	imagePullSecrets?: [...string]
	// +usage=Command to run, in place of the image's entrypoint
	cmd?: [...string]
	// +usage=Environment variables
	env?: [...shapes.Env]
	// +usage=CPU to request and to limit the container to, as a string such as "0.5" or "500m"
	cpu?: string
	// +usage=Memory to request and to limit the container to, such as "512Mi"
	memory?: string
	// +usage=Volumes to mount, as one list; volumeMounts replaces it where both are given
	volumes?: [...mounts.Typed]
	// +usage=Check that restarts the container when it fails
	livenessProbe?: probes.#Probe
	// +usage=Check that keeps traffic from the pod while it fails
	readinessProbe?: probes.#Probe
}

MetadataParameters: {
	// +usage=Labels of the pods
	labels?: shapes.Strings
	// +usage=Annotations of the pods
	annotations?: shapes.Strings
}

MountParameters: {
	// +usage=Volumes to mount, by source
	volumeMounts?: mounts.BySource
}

HostParameters: {
	// +usage=Entries to add to the pod's /etc/hosts
	hostAliases?: [...shapes.HostAlias]
}

ArgsParameters: {
	// +usage=Arguments of the command
	args?: [...string]
}

// For pods that stay up and listen.
ServerParameters: {
	Parameters
	MetadataParameters
	MountParameters
	HostParameters

	// +usage=One container port, with no Service; ports replaces it where both are given
	// +short=p
	port?: int
	// +usage=Label the pods with the component's revision, so that any change restarts them
	addRevisionLabel: *false | bool
}

// For pods that run to completion.
JobParameters: {
	Parameters
	MetadataParameters

	// +usage=Number of pods that run side by side and must all succeed
	// +short=c
	count: *1 | int
	// +usage=Never to replace a failed pod, or OnFailure to restart its container
	restart: *"Never" | string
}

// A pod template with one container.
Template: {
	ctx:    _
	params: _

	// The optional groups of parameters that the component type declares. Others are not read,
	// because nothing has checked their types.
	takes: {metadata?: true, mounts?: true, hosts?: true, args?: true, server?: true}
	// The container ports for the `ports` parameter.
	containerPorts: [...]
	// Limits that differ from the requests.
	limit: {...}

	let bySource = [if takes.mounts != _|_ if params.volumeMounts != _|_ {true}, false][0]
	let hasVolumes = bySource || params.volumes != _|_
	let storage = mounts.Render & {
		entries: [
			if bySource
			for kind in ["pvc", "configMap", "secret", "emptyDir", "hostPath"]
			if params.volumeMounts[kind] != _|_
			for each in params.volumeMounts[kind] {source: kind, item: each},
			if !bySource if params.volumes != _|_
			for each in params.volumes {source: each.type, item: each},
		]
	}

	out: metadata: {
		labels: {
			"app.oam.dev/name":      ctx.appName
			"app.oam.dev/component": ctx.name
			if takes.metadata != _|_ if params.labels != _|_ {params.labels}
			if takes.server != _|_ if params.addRevisionLabel {"app.oam.dev/revision": ctx.revision}
		}
		if takes.metadata != _|_ if params.annotations != _|_ {annotations: params.annotations}
	}

	out: spec: {
		containers: [{
			name:  ctx.name
			image: params.image
			if params.imagePullPolicy != _|_ {imagePullPolicy: params.imagePullPolicy}
			if params.cmd != _|_ {command: params.cmd}
			if takes.args != _|_ if params.args != _|_ {args: params.args}
			if ctx.config == _|_ if params.env != _|_ {env: params.env}
			if ctx.config != _|_ {
				let own = [if params.env != _|_ for item in params.env {item}]
				let ownNames = {for item in own {(item.name): true}}
				env: [for item in ctx.config if ownNames[item.name] == _|_ {item}, for item in own {item}]
			}
			if takes.server != _|_ {
				if params.ports != _|_ {ports: containerPorts}
				if params.ports == _|_ if params.port != _|_ {ports: [{containerPort: params.port}]}
			}
			for resource in ["cpu", "memory"] if params[resource] != _|_ {
				resources: requests: (resource): params[resource]
				resources: limits: (resource): [if limit[resource] != _|_ {limit[resource]}, params[resource]][0]
			}
			if hasVolumes {volumeMounts: storage.containerMounts}
			if params.livenessProbe != _|_ {livenessProbe: params.livenessProbe}
			if params.readinessProbe != _|_ {readinessProbe: params.readinessProbe}
		}]
		if hasVolumes {volumes: storage.podVolumes}
		if takes.hosts != _|_ if params.hostAliases != _|_ {hostAliases: params.hostAliases}
		if params.imagePullSecrets != _|_ {
			imagePullSecrets: [for secret in params.imagePullSecrets {name: secret}]
		}
	}
}

ServerTemplate: Template & {takes: {metadata: true, mounts: true, hosts: true, server: true}}
