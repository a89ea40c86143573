// What the policies about delivery share.
package rules

Rule: {
	// +usage=Which objects the rule is for; an object must be in every list that is given
	selector!: {
		// +usage=Names of their components
		componentNames?: [...string]
		// +usage=Types of their components; matches workloads only
		componentTypes?: [...string]
		// +usage=Types of the traits that made them
		traitTypes?: [...string]
		// +usage=WORKLOAD (or COMPONENT) for workloads, and TRAIT for all other objects
		oamTypes?: [...string]
		// +usage=Their kinds
		resourceTypes?: [...string]
		// +usage=Their names
		resourceNames?: [...string]
	}
}

Parameters: {
	// +usage=Of these, the first that selects an object counts
	rules?: [...Rule]
}
