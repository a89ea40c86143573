import "keelson/patching"

podsecuritycontext: {
	type:        "trait"
	description: "Sets the user, groups and security profiles of the whole pod."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps", "daemonsets.apps", "jobs.batch", "cronjobs.batch"]
		podDisruptive: true
	}
}

template: {
	_profile: {
		// +usage=Where the profile comes from
		type: "RuntimeDefault" | "Unconfined" | "Localhost"
		// +usage=The profile on the node, for the type Localhost
		localhostProfile?: string
	}

	parameter: {
		// +usage=Refuse to start a container as root
		runAsNonRoot: *true | bool
		// +usage=User ID to run as
		runAsUser?: int
		// +usage=Group ID to run as
		runAsGroup?: int
		// +usage=Group ID that owns the pod's volumes
		fsGroup?: int
		// +usage=Profile that limits system calls
		seccompProfile?: _profile
		// +usage=AppArmor profile
		appArmorProfile?: _profile
	}

	patch: (patching.Pod & {
		workload: context.output
		podSpec: securityContext: {
			for field in ["runAsNonRoot", "runAsUser", "runAsGroup", "fsGroup", "seccompProfile", "appArmorProfile"]
			if parameter[field] != _|_ {(field): parameter[field]}
		}
	}).out
}
