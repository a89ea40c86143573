helmchart: {
	type:        "component"
	description: "The objects of a Helm chart."
	attributes: workload: type: "autodetects.core.oam.dev"
}

template: {
	parameter: {
		// +usage=The chart
		chart: {
			// +usage=An oci:// address, the URL of an archive, a name in repoURL, or a path that starts with a dot
			source: string
			// +usage=Address of the chart repository
			repoURL?: string
			// +usage=Version of the chart
			version: *"latest" | string
			// +ignore
			auth?: {...}
		}
		// +usage=What the chart is told of its release
		release: {
			// +usage=Name of the release
			name: *context.name | string
			// +usage=Namespace of the release
			namespace: *context.namespace | string
		}
		// +usage=Values for the chart, which win over valuesFrom
		values: {...}
		// +usage=Values files in ConfigMaps or Secrets; later ones win
		valuesFrom: [...{
			// +usage=Kind of the object
			kind: "ConfigMap" | "Secret"
			// +usage=Its name
			name: string
			// +usage=Its namespace; by default the release's
			namespace?: string
			// +usage=The key that holds the values
			key: *"values.yaml" | string
			// +usage=Go on if the object or the key is absent
			optional: *false | bool
		}]
		// +usage=Conditions to wait for, in place of an object's usual health
		healthStatus: [...{
			// +usage=The objects to wait for
			resource: {
				// +usage=Kind of the objects
				kind: string
				// +usage=Name of the object; by default all of that kind
				name?: string
			}
			// +usage=The condition that they must have
			condition: {
				// +usage=Type of the condition
				type: string
				// +usage=Its status
				status: *"True" | "False"
			}
		}]
		// +usage=What to take from the chart
		options: {
			// +usage=Apply the chart's crds folder
			includeCRDs: *true | bool
			// +usage=Leave out the chart's hooks
			skipHooks: *false | bool
			// +usage=Create the release's namespace, if it is absent and not the app's
			createNamespace: *true | bool
			...
		}
	}

	$warnings: [
		if parameter.chart.auth != _|_ {"chart.auth has no effect. Log in with `helm registry login` or `helm repo add`."},
		for option, value in parameter.options {
			[
				if option == "atomic" if value {"options.atomic has no effect. Use --rollback-on-failure."},
				if option == "force" if value {"options.force has no effect. Use --replace."},
				if option == "timeout" {"options.timeout has no effect. Use --timeout, or the timeout of a step."},
				if option == "skipTests" if !value {"options.skipTests has no effect. Tests are never run."},
				if option == "recreatePods" if value {"options.recreatePods has no effect."},
				"",
			][0]
		},
		for entry in parameter.healthStatus if entry.condition.status == "False" {
			"Only a true condition can be waited for, so each \(entry.resource.kind) is judged by its own status."
		},
	]

	// As in KubeVela, the workload only records the release, and the chart's objects go with it.
	output: {
		apiVersion: "v1"
		kind:       "ConfigMap"
		metadata: {name: "\(parameter.release.name)-helm-release", namespace: parameter.release.namespace}
		data: {
			chartSource:      parameter.chart.source
			chartVersion:     parameter.chart.version
			releaseName:      parameter.release.name
			releaseNamespace: parameter.release.namespace
		}
	}

	outputs: {
		if context.objects != _|_ for index, object in context.objects {"helm-resource-\(index)": object}
	}
}
