# example.com/depends-on: "Service/db, ConfigMap/flags" records what no field of an object says.
package kubeatlas.rules.workers.depends_on

namespace := input.metadata.namespace

derive contains edge if {
	some item in split(input.metadata.annotations["example.com/depends-on"], ",")
	[kind, name] := split(trim_space(item), "/")
	edge := {
		"type": "DEPENDS_ON",
		"from": {"kind": input.kind, "namespace": namespace, "name": input.metadata.name},
		"to": {"kind": kind, "namespace": namespace, "name": name},
	}
}
