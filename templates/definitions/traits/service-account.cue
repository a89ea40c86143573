import "keelson/patching"

"service-account": {
	type:        "trait"
	description: "Runs the pods as a ServiceAccount, and can create it and grant it privileges."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps", "daemonsets.apps", "jobs.batch", "cronjobs.batch"]
		podDisruptive: true
	}
}

template: {
	#Privilege: {
		// +usage=Actions to allow, such as get and list
		verbs: [...string]
		// +usage=API groups of the resources; "" is the core group
		apiGroups?: [...string]
		// +usage=Resources to allow them on, such as pods
		resources?: [...string]
		// +usage=Allow them only on objects with these names
		resourceNames?: [...string]
		// +usage=Paths of the API server to allow them on, such as /healthz
		nonResourceURLs?: [...string]
		// +usage=Whether the privilege holds in the app's namespace or in the whole cluster
		scope: *"namespace" | "cluster"
	}

	parameter: {
		// +usage=Name of the ServiceAccount
		name: string
		// +usage=Create the ServiceAccount too
		create: *false | bool
		// +usage=What the ServiceAccount may do
		privileges?: [...#Privilege]
	}

	patch: (patching.Pod & {
		workload: context.output
		podSpec: {
			// +patchStrategy=retainKeys
			serviceAccountName: parameter.name
		}
	}).out

	let rbac = "rbac.authorization.k8s.io"
	let roles = [
		{scope: "cluster", key: "cluster-role", kind: "ClusterRole", name: "\(context.namespace):\(parameter.name)"},
		{scope: "namespace", key: "role", kind: "Role", name: parameter.name},
	]

	outputs: {
		if parameter.create {
			"service-account": {
				apiVersion: "v1"
				kind:       "ServiceAccount"
				metadata: name: parameter.name
			}
		}

		if parameter.privileges != _|_
		for role in roles
		let granted = [for privilege in parameter.privileges if privilege.scope == role.scope {privilege}]
		if len(granted) > 0 {
			(role.key): {
				apiVersion: "\(rbac)/v1"
				kind:       role.kind
				metadata: name: role.name
				rules: [for privilege in granted {
					for field, value in privilege if field != "scope" {(field): value}
				}]
			}
			"\(role.key)-binding": {
				apiVersion: "\(rbac)/v1"
				kind:       "\(role.kind)Binding"
				metadata: name: role.name
				roleRef: {apiGroup: rbac, kind: role.kind, name: role.name}
				subjects: [{
					kind: "ServiceAccount"
					name: parameter.name
					if role.scope == "cluster" {namespace: context.namespace}
				}]
			}
		}
	}
}
