package components

// german translates the student and projector pages. A test holds it against the source.
var german = map[string]string{}
