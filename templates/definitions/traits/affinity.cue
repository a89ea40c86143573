import (
	"keelson/patching"
	"keelson/shapes"
)

affinity: {
	type:        "trait"
	description: "Says which nodes the pods may run on, and beside which other pods."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps", "daemonsets.apps", "jobs.batch", "cronjobs.batch"]
		podDisruptive: true
	}
}

template: {
	#PodTerm: {
		// +usage=Node label whose value marks pods as being together, such as kubernetes.io/hostname
		topologyKey: string
		// +usage=The other pods
		labelSelector?: shapes.#Selector
		// +usage=Namespaces to look for them in, by label
		namespaceSelector?: shapes.#Selector
		// +usage=Namespaces to look for them in, by name
		namespaces?: [...string]
		// +usage=One more namespace to look for them in
		namespace?: string
	}

	#NodeTest: {
		shapes.Expression

		// +usage=How to test the label or field
		operator: *"In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt"
	}

	#NodeTerm: {
		// +usage=Tests on the node's labels that must all pass
		matchExpressions?: [...#NodeTest]
		// +usage=Tests on the node's fields that must all pass
		matchFields?: [...#NodeTest]
	}

	_weighted: {
		// +usage=How much this wish counts, from 1 to 100
		weight: int & >=1 & <=100
	}

	_podRules: {
		// +usage=Terms that must all hold
		required?: [...#PodTerm]
		// +usage=Terms that the scheduler tries to meet
		preferred?: [...{
			_weighted

			// +usage=The term
			podAffinityTerm: #PodTerm
		}]
	}

	parameter: {
		// +usage=Pods to run beside
		podAffinity?: _podRules
		// +usage=Pods to keep away from
		podAntiAffinity?: _podRules
		// +usage=Nodes to run on
		nodeAffinity?: {
			// +usage=What a node must be
			required?: {
				// +usage=Terms of which one must hold
				nodeSelectorTerms: [...#NodeTerm]
			}
			// +usage=Terms that the scheduler tries to meet
			preferred?: [...{
				_weighted

				// +usage=The term
				preference: #NodeTerm
			}]
		}
		// +usage=Node taints that the pods put up with
		tolerations?: [...{
			// +usage=Key of the taint; every key when left out
			key?: string
			// +usage=Equal to compare the value, or Exists for any value
			operator: *"Equal" | "Exists"
			// +usage=Value of the taint
			value?: string
			// +usage=Effect of the taint; every effect when left out
			effect?: "NoSchedule" | "PreferNoSchedule" | "NoExecute"
			// +usage=Seconds that a pod stays after a NoExecute taint appears
			tolerationSeconds?: int
		}]
	}

	// Kubernetes has no `namespace` in a term, so it joins `namespaces`.
	let NativeTerm = {
		term: _
		out: {
			for field, value in term if field != "namespace" && field != "namespaces" {(field): value}
			if term.namespace != _|_ || term.namespaces != _|_ {
				namespaces: [
					if term.namespaces != _|_ for each in term.namespaces {each},
					if term.namespace != _|_ {term.namespace},
				]
			}
		}
	}

	patch: (patching.Pod & {
		workload: context.output
		podSpec: {
			for side in ["podAffinity", "podAntiAffinity"] let rules = parameter[side] if rules != _|_ {
				affinity: (side): {
					if rules.required != _|_ {
						requiredDuringSchedulingIgnoredDuringExecution: [for each in rules.required {(NativeTerm & {term: each}).out}]
					}
					if rules.preferred != _|_ {
						preferredDuringSchedulingIgnoredDuringExecution: [for each in rules.preferred {
							weight: each.weight
							podAffinityTerm: (NativeTerm & {term: each.podAffinityTerm}).out
						}]
					}
				}
			}
			if parameter.nodeAffinity != _|_ let rules = parameter.nodeAffinity {
				affinity: nodeAffinity: {
					if rules.required != _|_ {requiredDuringSchedulingIgnoredDuringExecution: rules.required}
					if rules.preferred != _|_ {preferredDuringSchedulingIgnoredDuringExecution: rules.preferred}
				}
			}
			if parameter.tolerations != _|_ {tolerations: parameter.tolerations}
		}
	}).out
}
