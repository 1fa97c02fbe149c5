python3 -I -c 'import sys; print(sys.base_prefix); print("Python", sys.version.split()[0])'
