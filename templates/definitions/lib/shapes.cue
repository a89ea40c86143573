// Parameter shapes that components and traits share.
//
// In every package here, a #Name is closed, so an unknown property is an error, and a plain Name
// is open, so it is a warning. KubeVela draws the line in the same places.
package shapes

Strings: [string]: string

Size: =~"^[1-9][0-9]*[EPTGMK]i?$"

PullPolicy: "Always" | "Never" | "IfNotPresent"

_keyReference: {
	// +usage=Name of the object, in the pod's namespace
	name: string
	// +usage=Key that holds the value
	key: string
	// +usage=Start the container even if the object or key is missing
	optional?: bool
}

Env: {
	// +usage=Name of the variable
	name: string
	// +usage=Literal value
	value?: string
	// +usage=Where to read the value, in place of a literal
	valueFrom?: {
		// +usage=A key of a Secret
		secretKeyRef?: _keyReference
		// +usage=A key of a ConfigMap
		configMapKeyRef?: _keyReference
		// +usage=A field of the pod
		fieldRef?: {
			// +usage=Path of the field, such as metadata.name
			fieldPath: string
			// +usage=API version that the path is written for
			apiVersion?: string
		}
		// +usage=A resource request or limit of a container
		resourceFieldRef?: {
			// +usage=Which one, such as limits.cpu
			resource: string
			// +usage=Container to read it from
			containerName?: string
			// +usage=Unit to express it in, such as 1Mi
			divisor?: string | int
		}
	}
}

HostAlias: {
	// +usage=Address that the names resolve to
	ip: string
	// +usage=Host names
	hostnames: [...string]
}

Expression: {
	// +usage=Label to test
	key: string
	// +usage=Values to compare it with; none for Exists and DoesNotExist
	values?: [...string]
}

#Selector: {
	// +usage=Labels that must all be present with these values
	matchLabels?: Strings
	// +usage=Tests on labels that must all pass
	matchExpressions?: [...{
		Expression

		// +usage=How to test the label
		operator: *"In" | "NotIn" | "Exists" | "DoesNotExist"
	}]
}
