// Package uploads tests the whole program on what students upload: each built-in
// language, projects and answers. Compilers are slow, so it stands apart from the other tests.
package uploads
