package remote

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"flavium/app/contest"
)

// brokerKits keeps the kits in force in the broker, each as a tar archive named by its digest.
type brokerKits struct {
	bucket  *bucket
	turn    chan struct{} // a lock on digests that a cancelled job can stop waiting for
	digests []string
}

// put makes sure that a kit is there, and removes every kit that keep does not name.
func (b *brokerKits) put(ctx context.Context, kit *contest.Kit, keep []string) error {
	select {
	case b.turn <- struct{}{}:
		defer func() { <-b.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	b.digests = slices.DeleteFunc(b.digests, func(digest string) bool {
		return !slices.Contains(keep, digest) && b.bucket.remove(ctx, digest) == nil
	})
	if slices.Contains(b.digests, kit.Digest) {
		return nil
	}
	archive, into := io.Pipe()
	defer archive.Close()
	go func() {
		packer := tar.NewWriter(into)
		into.CloseWithError(errors.Join(packer.AddFS(os.DirFS(kit.Dir)), packer.Close()))
	}()
	if err := b.bucket.put(ctx, kit.Digest, archive); err != nil {
		return errors.Join(err, b.bucket.remove(context.WithoutCancel(ctx), kit.Digest))
	}
	b.digests = append(b.digests, kit.Digest)
	return nil
}

// fetchKit puts a kit into the cache unless it is there, and points it at its directory.
func (w *Worker) fetchKit(ctx context.Context, kit *contest.Kit, keep []string) error {
	if !filepath.IsLocal(kit.Digest) {
		return fmt.Errorf("%q is not a kit's digest", kit.Digest)
	}
	cached, err := os.ReadDir(w.options.Cache)
	if err != nil {
		return err
	}
	for _, entry := range cached {
		if !slices.Contains(keep, entry.Name()) {
			if err := os.RemoveAll(filepath.Join(w.options.Cache, entry.Name())); err != nil {
				return err
			}
		}
	}
	kit.Dir = filepath.Join(w.options.Cache, kit.Digest)
	if _, err := os.Stat(kit.Dir); err == nil {
		return nil
	}
	partial, err := os.MkdirTemp(w.options.Cache, "partial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(partial)
	archive, err := w.download(ctx, kitBucket, kit.Digest)
	if err != nil {
		return err
	}
	if err := unpack(archive, partial); err != nil {
		return err
	}
	return os.Rename(partial, kit.Dir)
}

// unpack gives everything the mode that it has on the server, whatever the umask.
func unpack(archive io.Reader, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for entries := tar.NewReader(archive); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return os.Chmod(dir, 0o755)
		}
		if err != nil {
			return err
		}
		name := filepath.Clean(header.Name)
		if header.Typeflag == tar.TypeDir {
			err = root.Mkdir(name, 0o700)
		} else {
			err = writeFile(root, name, entries)
		}
		if err == nil {
			err = root.Chmod(name, header.FileInfo().Mode().Perm())
		}
		if err != nil {
			return err
		}
	}
}

func writeFile(root *os.Root, name string, content io.Reader) error {
	file, err := root.Create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// isFileError tells a fault of this machine's files from one of the network.
func isFileError(err error) bool {
	_, is := errors.AsType[*fs.PathError](err)
	return is
}
